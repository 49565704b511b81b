package script

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
)

var (
	transactionControl = regexp.MustCompile(`^(?i)(begin|start|commit|end|rollback|abort|savepoint|release|set\s+transaction)\b`)
	copyIn             = regexp.MustCompile(`^(?is)copy\b.*\bstdin\b`)
	copyLine           = regexp.MustCompile(`^COPY .*?, line (\d+)`)

	// The group of each is the name of what a statement creates.
	creations = []*regexp.Regexp{
		regexp.MustCompile(`^(?is)create\s+(?:compound\s+)?procedure\s.*\bfrom\s+class\s+(?:[\w$]+[.$])*(\w+)`),
		regexp.MustCompile(`^(?is)create\s+(?:or\s+replace\s+|materialized\s+|aggregate\s+)*(?:table|stream|view|procedure|function|role)\s+` +
			`(?:if\s+not\s+exists\s+)?(?:\w+\.)?"?([\w$]+)`),
	}
	// missingObject takes the name out of the error for an object that is not there, or for a default procedure of one.
	missingObject = regexp.MustCompile(`^(?:relation|table|view|stream|procedure|function|role) "?([\w$.]+).* does not exist$`)
)

func controlsTransaction(statement string) bool { return transactionControl.MatchString(statement) }

// skip reports whether the run goes on without a statement that has failed, and notes it if so.
func (p *Player) skip(statement Statement, failure *Failure) bool {
	cause, ok := errors.AsType[*sql.Error](failure.Err)
	// Without BEGIN the rest would mean something else, and without COPY its data would be taken for SQL.
	if !ok || statement.Kind == File || controlsTransaction(statement.Text) || copyIn.MatchString(statement.Text) {
		return false
	}
	if failure.skippable = cause.Code == sql.FeatureNotSupported; !p.SkipUnsupported {
		return false
	}
	if !failure.skippable {
		needed := p.absentIn(cause.Message)
		if needed == "" {
			return false
		}
		failure.Err = errors.New("it needs " + needed + ", which was left out")
	}
	p.Skipped = append(p.Skipped, failure)
	for _, creation := range creations {
		if match := creation.FindStringSubmatch(statement.Text); match != nil {
			p.absent = append(p.absent, strings.ToLower(match[1]))
			break
		}
	}
	return true
}

// SkipAdvice returns a line about --skip-unsupported if that would get a run past err, and else "".
func SkipAdvice(err error) string {
	if failure, ok := errors.AsType[*Failure](err); ok && failure.skippable {
		return "With --skip-unsupported, such statements are left out and listed."
	}
	return ""
}

// absentIn returns the skipped object that an error's message misses, or "".
func (p *Player) absentIn(message string) string {
	if match := missingObject.FindStringSubmatch(strings.ToLower(message)); match != nil {
		for name := range strings.SplitSeq(match[1], ".") {
			if slices.Contains(p.absent, name) {
				return name
			}
		}
	}
	return ""
}

// lineOf returns the line of the script that an error points at.
func lineOf(err error, statement Statement) int {
	failure, ok := errors.AsType[*sql.Error](err)
	if !ok || statement.Kind != SQL {
		return statement.Line
	}
	if match := copyLine.FindStringSubmatch(failure.Where); match != nil && copyIn.MatchString(statement.Text) {
		line, _ := strconv.Atoi(match[1])
		return statement.LineAt(len(statement.Text)) + line
	}
	return statement.LineAt(failure.Position - 1)
}
