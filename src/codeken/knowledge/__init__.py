"""What people know about the code: documents, notes and memory."""
