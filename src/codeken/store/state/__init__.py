"""`state.db`: what the user stored. Unlike the graph, it is migrated, and never rebuilt or deleted."""

from codeken.store.state.database import State, StateError
from codeken.store.state.locations import project_state, user_state

__all__ = ["State", "StateError", "project_state", "user_state"]
