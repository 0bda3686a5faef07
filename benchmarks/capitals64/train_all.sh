#!/usr/bin/env bash
# Trains every row of docs/evaluation.md: train_all.sh CAPITALS64_DIR RUNS_DIR [ROW...]
set -euo pipefail
data=$1 runs=$2
shift 2

flags() {
  case $1 in
    model) echo --preset=capitals64 ;;
    short) echo --preset=capitals64 --steps=800 --validate_every=200 \
      --set=learning_rate=4e-3 --set=gaussian_weight=4 ;;
    paper-small) echo --preset=paper-small --validate_every=1250 ;;
    paper-fc) echo --preset=paper-fc --validate_every=1000 ;;
    fc-gaussian) echo "$(flags paper-fc)" --set=cauchy_weight=0 --set=gaussian_weight=1.4 ;;
    fc-coefficients) echo "$(flags paper-fc)" --steps=500 \
      --set=cauchy_per=coefficient --set=cauchy_weight=1 ;;
    glyphnet) echo --preset=glyphnet --steps=1000 \
      --set=width=0.25 --set=fonts_per_batch=8 --set=learning_rate=6e-4 ;;
  esac
}

for row in ${*:-model short paper-small paper-fc fc-gaussian fc-coefficients glyphnet}; do
  python train.py --data="$data" --model_dir="$runs/$row" $(flags "$row")
  if [ "$row" = model ]; then
    python train.py --data="$data" --model_dir="$runs/$row" $(flags "$row") --steps=8800
  fi
done
