// Starts the page. Each panel shows `editor`'s project, and changes it only through `editor`.

import { connectAlphabet } from "./alphabet.js";
import { connectDesigns } from "./designs.js";
import { connectDownload } from "./download.js";
import { connectDrawing } from "./drawing.js";
import { connectHeader } from "./header.js";
import { connectHome } from "./home.js";
import { connectLanguages } from "./languages.js";
import { migrate } from "./migration.js";
import { connectNavigation } from "./navigation.js";
import { notify } from "./notices.js";
import { connectProof } from "./proof.js";
import { connectSources } from "./sources.js";
import { connectSpecimen } from "./specimen.js";
import { connectStatus } from "./status.js";
import { connectStyle } from "./style.js";

connectHome();
connectHeader();
connectStatus();
connectSources();
connectDrawing();
connectDesigns();
connectSpecimen();
connectAlphabet();
connectStyle();
connectLanguages();
connectProof();
connectDownload();
await migrate().catch((error) =>
  notify("migration", `Work from an earlier studio could not be opened, and is left as it was (${error.message}).`));
await connectNavigation();
