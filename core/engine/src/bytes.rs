//! Sets of bytes, for the loops that pass over all of a text. A look-up has no branch to mispredict,
//! as a `match` has at every blank.

#![expect(clippy::indexing_slicing, reason = "a byte is below 256")]

pub(crate) struct ByteSet([bool; 256]);

impl ByteSet {
    pub(crate) const fn of(bytes: &[u8]) -> Self {
        Self([false; 256]).and(bytes)
    }

    pub(crate) const fn and(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.0[*byte as usize] = true;
            bytes = rest;
        }
        self
    }

    pub(crate) const fn and_range(mut self, first: u8, last: u8) -> Self {
        let mut byte = first as usize;
        while byte <= last as usize {
            self.0[byte] = true;
            byte += 1;
        }
        self
    }

    pub(crate) const fn and_alphanumerics(self) -> Self {
        self.and_range(b'0', b'9').and_range(b'A', b'Z').and_range(b'a', b'z')
    }

    pub(crate) fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        text.bytes().any(|byte| self.has(byte))
    }

    /// The offset of each of its members in `text`.
    pub(crate) fn find(&self, text: &str) -> impl Iterator<Item = usize> {
        let mut next = 0;
        std::iter::from_fn(move || {
            next += text.as_bytes().get(next..)?.iter().position(|byte| self.has(*byte))? + 1;
            Some(next - 1)
        })
    }
}
