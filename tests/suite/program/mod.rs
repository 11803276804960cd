//! Games as programs: flags, scripts and a real window.
