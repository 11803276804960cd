//! Assets, tasks, transitions and effects.
