# A queue of files. Each item is claimed by a rename, and never put back.
cd "$EXITDRILL_DIR" || exit 1
log() { echo "$1 $2" >> "$EXITDRILL_EFFECTS"; }
echo "replica $EXITDRILL_REPLICA is up"
while :; do
  for file in *.todo; do
    mv "$file" "$file.taken" 2>/dev/null || continue
    log start "${file%.todo}"
    sleep 0.3
    log done "${file%.todo}"
  done
  sleep 0.05
done
