package main

import (
	"hash/crc64"
	"math/rand/v2"
	"sync"
)

type fault string

const (
	none        fault = ""
	unavailable fault = "503"
	cutAtOnce   fault = "cut at once"  // the server hears nothing
	cutRequest  fault = "cut request"  // the server gets half of the body, if there is one
	cutReply    fault = "cut reply"    // the client gets half of the body, if there is one
	lostReply   fault = "lost reply"   // the server acts, and the client hears nothing
	lateRequest fault = "late request" // the client is cut off, and the server acts a while later
)

var faults = []fault{unavailable, cutAtOnce, cutRequest, cutReply, lostReply, lateRequest}

// dealer keeps a shuffled deck for each kind of request, so that even a short run meets every fault.
type dealer struct {
	seed  uint64
	every int

	mutex sync.Mutex
	decks map[kind]*deck
}

type deck struct {
	random *rand.Rand
	cards  []fault
}

func newDealer(seed uint64, every int) *dealer {
	return &dealer{seed: seed, every: every, decks: map[kind]*deck{}}
}

func (d *dealer) deal(k kind) fault {
	if d.every == 0 {
		return none
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.decks[k] == nil {
		d.decks[k] = &deck{random: rand.New(rand.NewPCG(d.seed, crc64.Checksum([]byte(k), crc64.MakeTable(crc64.ISO))))}
	}
	pile := d.decks[k]
	if len(pile.cards) == 0 {
		pile.refill(k, d.every)
	}
	card := pile.cards[0]
	pile.cards = pile.cards[1:]
	return card
}

// refill puts each fault in a run of its own, so that faults never pile up beyond a client's patience.
func (d *deck) refill(k kind, every int) {
	if k == commit {
		every = min(every, 2)
	}
	d.cards = make([]fault, len(faults)*every)
	for run, i := range d.random.Perm(len(faults)) {
		d.cards[run*every+d.random.IntN(every)] = faults[i]
	}
}
