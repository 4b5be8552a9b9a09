package lineedit

import (
	"math"
	"os"
	"time"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

// A console keeps all that is typed ahead.
const normalLineLimit = math.MaxInt

var readConsoleInput = windows.NewLazySystemDLL("kernel32.dll").NewProc("ReadConsoleInputW")

// inputRecord is INPUT_RECORD, as it is laid out for a key.
type inputRecord struct {
	kind, _                  uint16
	down                     int32
	repeats, _, _, character uint16
	_                        uint32
}

// measured is an output, since a console's input has no size.
func (c *console) measured() int {
	if descriptor := int(os.Stderr.Fd()); term.IsTerminal(descriptor) {
		return descriptor
	}
	return int(os.Stdout.Fd())
}

// read takes events, because reading text would block after one that is no key.
func (c *console) read(wait time.Duration) ([]byte, error) {
	handle := windows.Handle(c.file.Fd())
	var units []uint16
	for deadline := time.Now().Add(wait); len(units) == 0 || isHighSurrogate(units[len(units)-1]); {
		event, err := windows.WaitForSingleObject(handle, uint32(max(0, time.Until(deadline).Milliseconds())))
		if err != nil {
			return nil, err
		} else if event != windows.WAIT_OBJECT_0 {
			break
		}
		if c.saved == nil {
			count, err := c.file.Read(c.input[:]) // the console edits a line, and hands it over whole
			return []byte(unixLines(string(c.input[:count]))), err
		}
		var records [256]inputRecord
		var count uint32
		if ok, _, err := readConsoleInput.Call(uintptr(handle), uintptr(unsafe.Pointer(&records)), uintptr(len(records)), uintptr(unsafe.Pointer(&count))); ok == 0 {
			return nil, err
		}
		for _, record := range records[:count] {
			if record.kind == windows.KEY_EVENT && record.down != 0 && record.character != 0 {
				for range max(record.repeats, 1) {
					units = append(units, record.character)
				}
			}
		}
	}
	return []byte(string(utf16.Decode(units))), nil
}

func isHighSurrogate(unit uint16) bool { return unit >= 0xd800 && unit < 0xdc00 }

// Windows has no job control.
func (c *console) watchContinue() {}

func (c *console) suspend() {}
