package pattern

import (
	"fmt"
	"math/big"
	"strings"
)

// DecimalAtLeast returns an unanchored pattern for the digit strings whose value is limit or more.
func DecimalAtLeast(limit *big.Int) string {
	if limit.Sign() <= 0 {
		return `[0-9]+`
	}
	digits := limit.String()
	ways := []string{digits, fmt.Sprintf(`[1-9][0-9]{%d,}`, len(digits))}
	for i, digit := range []byte(digits) {
		if digit < '9' {
			ways = append(ways, fmt.Sprintf(`%s[%c-9][0-9]{%d}`, digits[:i], digit+1, len(digits)-i-1))
		}
	}
	return `0*(?:` + strings.Join(ways, "|") + `)`
}

// DecimalAtMost is the counterpart of DecimalAtLeast, for a limit that is not negative.
func DecimalAtMost(limit *big.Int) string {
	digits := limit.String()
	ways := []string{digits}
	if len(digits) > 1 {
		ways = append(ways, fmt.Sprintf(`[0-9]{1,%d}`, len(digits)-1))
	}
	for i, digit := range []byte(digits) {
		if digit > '0' {
			ways = append(ways, fmt.Sprintf(`%s[0-%c][0-9]{%d}`, digits[:i], digit-1, len(digits)-i-1))
		}
	}
	return `0*(?:` + strings.Join(ways, "|") + `)`
}
