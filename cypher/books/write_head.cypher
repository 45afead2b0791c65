MATCH (head:_Head)
SET head = $head
