"""What a language model says of the code. It is always shown as a model's, and never becomes an edge.

`symbols`, `guesses` and `tested` each hold one kind of question, and read its verdicts back. `judging`
puts questions to a model, and `verdicts` keeps the answers. Only `judging` and `routing` ask a model.
"""
