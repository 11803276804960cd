//! Bodies, contacts, queries, joints and characters.

mod bad_input;
mod bodies;
mod contacts;
mod drawing;
mod encounters;
mod family;
mod forces;
mod joints;
mod lab;
mod platforms;
mod queries;
mod roaming;
mod time;
mod walker;
mod walking;
