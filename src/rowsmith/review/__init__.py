"""What a person does with a flagged document: look at it, answer its questions, or accept it."""
