//! Bodies, contacts, queries, joints and characters.
