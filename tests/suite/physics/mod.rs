//! Bodies, contacts, queries, joints and characters.

mod bad_input;
mod bodies;
mod ceilings;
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
mod top_down;
mod turning;
mod walker;
mod walking;
