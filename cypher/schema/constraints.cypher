// Run one by one. The last name marks a database as cleargraph's.
CREATE CONSTRAINT cleargraph_concept IF NOT EXISTS FOR (n:Concept) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT cleargraph_relation IF NOT EXISTS FOR (n:Relation) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT cleargraph_entity IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT cleargraph_fact IF NOT EXISTS FOR (n:Fact) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT cleargraph_lesson IF NOT EXISTS FOR (n:Lesson) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT cleargraph_negative IF NOT EXISTS FOR (n:Negative) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT cleargraph_evidence IF NOT EXISTS FOR (n:Evidence) REQUIRE n.id IS UNIQUE;
CREATE INDEX cleargraph_missing IF NOT EXISTS FOR (n:Missing) ON (n.id);
CREATE CONSTRAINT cleargraph_head IF NOT EXISTS FOR (n:_Head) REQUIRE n._only IS UNIQUE
