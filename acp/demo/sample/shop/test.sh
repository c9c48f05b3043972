# A stand-in for the tests, for a battle: it passes once the lines are no longer rounded.
while read -r line; do
	case $line in
	*"sum += math.Round"*) echo "FAIL: three small lines: Total = 126, want 125" && exit 1 ;;
	esac
done <cart/total.go
echo ok
