//! Bounds the work on one call. Each of its acts reads the arguments again, and so does each
//! program inside a program.

use super::argument::Argument;

/// In one call, and as many destinations.
pub(super) const MAX_ACTS: usize = 1000;
/// Bytes of SQL, shell and code.
const MAX_PROGRAMS: usize = 1 << 20;
/// Bytes of arguments, counted once for each act.
const MAX_READING: usize = 40 << 20;
/// What an argument takes besides its text.
const ARGUMENT: usize = 16;

/// What is left. Each method gives `None` once it is spent.
pub(super) struct Room {
    programs: usize,
    reading: usize,
}

impl Room {
    pub(super) fn new() -> Self {
        Self { programs: MAX_PROGRAMS, reading: MAX_READING }
    }

    pub(super) fn for_program(&mut self, text: &str) -> Option<()> {
        self.programs = self.programs.checked_sub(text.len() + ARGUMENT)?;
        Some(())
    }

    /// For `count` acts that each weigh `arguments` against their `name`.
    pub(super) fn for_acts(
        &mut self,
        count: usize,
        name: &str,
        arguments: &[&Argument],
    ) -> Option<()> {
        let mut sizes = arguments.iter().map(|it| it.text.len() + name.len() + ARGUMENT);
        let each = sizes.try_fold(name.len(), usize::checked_add)?;
        self.reading = self.reading.checked_sub(each.checked_mul(count)?)?;
        Some(())
    }
}
