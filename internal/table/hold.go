package table

import (
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// VacuumEnabled is the table property that, unless absent or true, forbids VACUUM.
const VacuumEnabled = "lakesql.vacuum.enabled"

// CheckVacuumEnabled refuses a table whose properties forbid VACUUM. Another
// engine may have stored the property in any letter case, with any value.
func CheckVacuumEnabled(name string, properties map[string]string) error {
	for key, value := range properties {
		if strings.EqualFold(key, VacuumEnabled) && !strings.EqualFold(strings.TrimSpace(value), "true") {
			return fault.New("VACUUM_DISABLED", "%s forbids the deletion of its files: its property %s is %q", name, key, value).
				WithKind(fault.Refused).WithState("nothing was deleted").
				WithNext("to allow it: ALTER TABLE %s UNSET TBLPROPERTIES ('%s')", name, key)
		}
	}
	return nil
}
