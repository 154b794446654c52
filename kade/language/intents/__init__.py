"""What a message can ask for. Names are left as the user wrote them: only the database knows what they fit."""
