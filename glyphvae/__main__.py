"""python -m glyphvae"""

from glyphvae.cli.main import main

main()
