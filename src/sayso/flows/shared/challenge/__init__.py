"""The challenge inside a judgement: who takes it, in what copy, and what sayso takes from it."""
