package help

// groups holds a topic for each statement. The grammar's tests fail if one lacks a statement or a keyword.
var groups = []struct {
	name   string
	topics []Topic
}{
	{"Maintenance", maintenanceTopics},
	{"Recovery", recoveryTopics},
	{"Inspection", inspectionTopics},
	{"Rows", rowTopics},
	{"Tables", tableTopics},
	{"Schemas and catalogs", catalogTopics},
	{"The session", sessionTopics},
}

// Statements describes every statement, group by group.
func Statements() []Topic {
	var topics []Topic
	for _, group := range groups {
		for _, topic := range group.topics {
			topic.Group = group.name
			topics = append(topics, topic)
		}
	}
	return topics
}
