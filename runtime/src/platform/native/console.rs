//! Printing to a terminal that may have closed.
//!
//! `println!` panics once the terminal has closed, which is just when the game has to save.

use std::{
    fmt::Arguments,
    io::{Write, stderr, stdout},
};

pub(crate) fn print(line: Arguments<'_>) {
    writeln!(stdout(), "{line}").ok();
}

pub(crate) fn print_error(line: Arguments<'_>) {
    writeln!(stderr(), "{line}").ok();
}

/// Says why the game cannot go on.
pub(crate) fn print_failure(line: Arguments<'_>) {
    print_error(line);
}
