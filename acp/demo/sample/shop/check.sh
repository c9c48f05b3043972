# A scripted check to try /nohalt with: it fails twice, passes, and starts over.
runs=0
[ -f .check-runs ] && read -r runs <.check-runs
echo $(((runs + 1) % 3)) >.check-runs
case $runs in
0) echo "scripted check failed: the total is a cent too high, and an empty cart has tax" ;;
1) echo "scripted check failed: an empty cart has tax" ;;
*) echo "scripted check passed" && exit 0 ;;
esac
exit 1
