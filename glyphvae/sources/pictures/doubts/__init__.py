"""Which letters of a row are sure. Two recognisers and the row's geometry each have a veto."""
