package settings

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/manual"
)

func TestEveryDefaultIsValid(t *testing.T) {
	for _, definition := range Definitions() {
		if err := definition.check(definition.Default); err != nil {
			t.Errorf("%s: %v", definition.Key, err)
		}
	}
}

func TestAForeignValueIsNeitherKeptNorEchoed(t *testing.T) {
	const key, secret = "fs.azure.account.key.lake", "hunter2"
	var values Values
	notices, err := values.Set(key, secret)
	if err != nil || len(notices) != 1 || strings.Contains(notices[0].Message, secret) {
		t.Fatalf("got %v, %v", notices, err)
	}
	if _, text, _ := values.Lookup(key); text == secret || len(values.Changed()) > 0 {
		t.Error("the value was kept")
	}
}

func TestTheManualListsEverySetting(t *testing.T) {
	rows := [][]string{{"Setting", "Default", "Meaning"}}
	for _, definition := range Definitions() {
		rows = append(rows, []string{"`" + definition.Key + "`", definition.Default, definition.Doc})
	}
	manual.CheckTable(t, "settings.md", "settings", rows)
}
