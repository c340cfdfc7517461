#!/bin/sh
# Trains the shipped model again, from the top of a checkout. Run it again after a stop: it keeps what is finished.
set -eu

# Status 1 says that some repositories are out of reach, which leaves the others to train on.
saywhy corpus rebuild --out corpus || [ $? = 1 ]
saywhy corpus rebuild --out corpus/added --index training/data/added.csv.gz || [ $? = 1 ]
saywhy corpus rebuild --out corpus/changes --index training/data/changes.csv.gz || [ $? = 1 ]
first="corpus/train.jsonl.gz corpus/contrast.jsonl"
added="corpus/added/train.jsonl.gz training/data/written.jsonl"

stage() {
    out=runs/$1
    shift
    [ -f "$out/manifest.json" ] || saywhy train "$@" --validation corpus/validation.jsonl.gz --out "$out"
}

stage base saywhy --no-quantise --data $first --unlabelled corpus/added/train.jsonl.gz
stage teacher-1 teacher-english --language en --data $first
stage teacher-2 teacher-english --language en --start runs/teacher-1 --data $added --limit 43000 \
    --rate 4e-5 --batch-size 48
stage student saywhy --no-quantise --start runs/base --narrow 512 --teacher runs/teacher-2 --data $first $added \
    --sharp --epochs 3 --rate 1.5e-4 --batch-size 96
# Real messages hold too little filler to teach that it is no reason.
filler=training/data/filler.jsonl
stage text saywhy --start runs/student --data $first training/data/written.jsonl $filler $filler $filler \
    --limit 20000 --sharp --epochs 1 --rate 3e-5 --batch-size 64

# The encoder learns the marks of the change and what padding is. --keep holds on to what it knew of the text.
changes=corpus/changes/train.jsonl.gz
written="training/data/written.jsonl $filler"
padding="--sentences training/data/sentences.jsonl --sharp --epochs 1 --batch-size 48"
stage changes-1 saywhy --start runs/text --keep 0.4 --data $changes $changes corpus/train.jsonl.gz $written \
    --limit 41000 --rate 1.2e-4 $padding
stage changes-2 saywhy --start runs/changes-1 --keep 0.4 --data $changes $changes corpus/train.jsonl.gz $written \
    --limit 33000 --rate 9e-5 --seed 1 $padding
# A purpose that fits its change is a reason, although it is worded much like padding.
gzip -dc corpus/train.jsonl.gz | awk 'NR % 20 == 0' > corpus/sample.jsonl
purposes=training/data/purposes.jsonl
stage encoder saywhy --start runs/changes-2 --keep 0.6 --data $filler $purposes $purposes $purposes \
    corpus/sample.jsonl --rate 2.5e-5 $padding

[ -f runs/saywhy/manifest.json ] || saywhy train change --start runs/encoder --data $changes \
    --validation corpus/changes/validation.jsonl.gz --out runs/saywhy
