"""`ken chat`: a prompt for questions in plain English, which remembers what was asked before."""
