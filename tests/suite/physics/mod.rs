//! Bodies, contacts, queries, joints and characters.

mod bad_input;
mod bodies;
mod ccd;
mod ceilings;
mod compounds;
mod contacts;
mod drawing;
mod encounters;
mod family;
mod forces;
mod joints;
mod lab;
mod landing;
mod platforms;
mod polygons;
mod queries;
mod released_save;
mod roaming;
mod saving;
mod seams;
mod time;
mod top_down;
mod turning;
mod walker;
mod walking;
