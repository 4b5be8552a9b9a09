// Package wire builds and reads the messages of Spark Connect.
//
// spark-connect-go keeps its generated messages in an internal package, and its
// client can neither stream a result nor interrupt a job. Linking it registers
// the messages, so here they are used by the names that the protocol gives them.
package wire

import (
	"strings"

	_ "github.com/apache/spark-connect-go/spark/client/base" // registers the messages
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// Service starts the full name of each method.
const Service = "/spark.connect.SparkConnectService/"

// Message is a message whose fields are reached by dotted paths. A name that the
// protocol lacks is a bug, and panics.
type Message struct{ inner protoreflect.Message }

// New returns an empty message, such as a "ConfigRequest".
func New(name string) Message {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		panic(err)
	}
	return Message{kind.New()}
}

// Proto returns the message as gRPC takes it.
func (m Message) Proto() proto.Message { return m.inner.Interface() }

// find returns a field and the message that has it, making those on the way if asked to.
func (m Message) find(path string, create bool) (protoreflect.Message, protoreflect.FieldDescriptor) {
	name, rest, nested := strings.Cut(path, ".")
	field := m.inner.Descriptor().Fields().ByName(protoreflect.Name(name))
	switch {
	case !nested:
		return m.inner, field
	case create:
		return Message{m.inner.Mutable(field).Message()}.find(rest, create)
	default:
		return Message{m.inner.Get(field).Message()}.find(rest, create)
	}
}

// Set gives a field a value, and returns the message.
func Set[T string | bool | int64 | []byte | protoreflect.EnumNumber](m Message, path string, value T) Message {
	owner, field := m.find(path, true)
	owner.Set(field, protoreflect.ValueOf(value))
	return m
}

// Make sets a field to an empty message.
func (m Message) Make(path string) Message {
	owner, field := m.find(path, true)
	owner.Mutable(field)
	return m
}

// List returns a repeated field, to be added to.
func (m Message) List(path string) protoreflect.List {
	owner, field := m.find(path, true)
	return owner.Mutable(field).List()
}

// Add appends an empty message to a repeated field, and returns that.
func (m Message) Add(path string) Message { return Message{m.List(path).AppendMutable().Message()} }

// Has reports whether a field is set.
func (m Message) Has(path string) bool {
	owner, field := m.find(path, false)
	return owner.Has(field)
}

// Get returns a field, or its default.
func (m Message) Get(path string) protoreflect.Value {
	owner, field := m.find(path, false)
	return owner.Get(field)
}

// Each returns the messages of a repeated field.
func (m Message) Each(path string) []Message {
	list := m.Get(path).List()
	items := make([]Message, list.Len())
	for i := range items {
		items[i] = Message{list.Get(i).Message()}
	}
	return items
}
