//! The arcade and the short examples, played to their ends.
