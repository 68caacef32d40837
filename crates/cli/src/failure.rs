//! The ways in which a command ends early, and their exit statuses.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

/// The status that clap gives to a bad flag, too.
const BAD_INPUT: u8 = 2;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A file or a flag that the user has to mend. Nothing has been printed.
    BadInput(String),
    /// The scene could not go on, after it had started.
    Stopped(String),
    Output(io::Error),
}

impl Failure {
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::BadInput(format!("{}: {cause}", path.display()))
    }

    pub(crate) fn report(self) -> ExitCode {
        let (message, status) = match self {
            // The reader has all that it wants, as with `| head`.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Output(error) => (format!("cannot write the output: {error}"), ExitCode::FAILURE),
            Self::Stopped(message) => (message, ExitCode::FAILURE),
            Self::BadInput(message) => (message, ExitCode::from(BAD_INPUT)),
        };
        tell(format_args!("error: {message}"));
        status
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// `eprintln!` without its panic: when standard error is closed there is nobody left to tell.
pub(crate) fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
