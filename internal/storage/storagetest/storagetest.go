// Package storagetest wraps a storage.Store so that a test can watch its
// calls, make chosen ones fail, and run a rival's action at an exact moment.
//
//	store := storagetest.Wrap(&storage.Local{})
//	store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Path: ".json", Nth: 1, Err: storagetest.ErrInjected, LostReply: true})
package storagetest

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/lakesql/lakesql/internal/storage"
)

// Op names a method of a store, or of a file that it opened.
type Op string

// The operations. ReadAt is a Reader's; Write and Close are a Writer's.
const (
	Stat            Op = "Stat"
	List            Op = "List"
	Canonical       Op = "Canonical"
	ReadAll         Op = "ReadAll"
	Open            Op = "Open"
	ReadAt          Op = "ReadAt"
	Create          Op = "Create"
	Write           Op = "Write"
	Close           Op = "Close"
	PutIfAbsent     Op = "PutIfAbsent"
	Put             Op = "Put"
	Delete          Op = "Delete"
	DeleteDirectory Op = "DeleteDirectory"
)

// Changes reports whether the operation alters what is stored.
func (o Op) Changes() bool {
	return slices.Contains([]Op{Create, Write, Close, PutIfAbsent, Put, Delete, DeleteDirectory}, o)
}

// Errors to inject.
var (
	ErrInjected       = errors.New("injected failure")
	ErrDiskFull error = syscall.ENOSPC
)

// Call is one use of the store.
type Call struct {
	Op       Op
	Location string
}

// Rule chooses calls and says what befalls them.
type Rule struct {
	// Op, if set, is the only operation that matches.
	Op Op
	// Path, if set, must occur in the location.
	Path string
	// Nth, if set, picks one of the matching calls, counting from 1. Onward
	// picks all later ones too, as after a crash.
	Nth    int
	Onward bool

	// Before and After run around the call, and may use the store.
	Before, After func()
	// Err, if set, is returned in place of making the call.
	Err error
	// LostReply makes the call after all, and then returns Err.
	LostReply bool
}

// Store is a storage.Store under a test's control. It is safe for concurrent use.
type Store struct {
	inner storage.Store

	mutex sync.Mutex
	calls []Call
	rules []*countedRule
	fired int
}

type countedRule struct {
	Rule
	matches int
}

// Wrap returns a store that passes every call on until told otherwise.
func Wrap(inner storage.Store) *Store { return &Store{inner: inner} }

// Inject adds a rule. It counts calls from now on.
func (s *Store) Inject(rule Rule) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.rules = append(s.rules, &countedRule{Rule: rule})
}

// Reset forgets the rules and the calls.
func (s *Store) Reset() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.calls, s.rules, s.fired = nil, nil, 0
}

// Calls returns the calls so far of these operations, or of all if none is given.
func (s *Store) Calls(ops ...Op) []Call {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(c Call) bool { return len(ops) > 0 && !slices.Contains(ops, c.Op) })
}

// Fired counts the times that a rule has picked a call. A test that fails each
// call in turn is done when it stays 0.
func (s *Store) Fired() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.fired
}

func (s *Store) record(call Call) (picked []Rule) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.calls = append(s.calls, call)
	for _, rule := range s.rules {
		if (rule.Op != "" && rule.Op != call.Op) || !strings.Contains(call.Location, rule.Path) {
			continue
		}
		if rule.matches++; rule.Nth == 0 || rule.matches == rule.Nth || (rule.Onward && rule.matches > rule.Nth) {
			picked = append(picked, rule.Rule)
		}
	}
	s.fired += len(picked)
	return picked
}

// do makes a call as the rules dictate.
func (s *Store) do(op Op, location string, call func() error) error {
	rules := s.record(Call{op, location})
	var failing Rule
	for _, rule := range rules {
		if rule.Before != nil {
			rule.Before()
		}
		if failing.Err == nil {
			failing = rule
		}
	}
	var err error
	if failing.Err == nil || failing.LostReply {
		err = call()
	}
	for _, rule := range rules {
		if rule.After != nil {
			rule.After()
		}
	}
	if failing.Err != nil {
		return &fs.PathError{Op: string(op), Path: location, Err: failing.Err}
	}
	return err
}
