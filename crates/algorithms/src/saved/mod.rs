//! Versioned, checksummed binary files that are replaced atomically.
//!
//! A sealed value is an 8-byte magic number, a version (`u32`), the value in bincode 2's fixed-width form, and the
//! CRC-32 of all that (`u32`), little-endian throughout. bincode is unmaintained, so no other module names it.

mod file;
mod state;

use std::io;
use std::path::PathBuf;

pub use file::{is_unsupported, read, replace, replace_through, sync};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use state::SavedState;

use crate::LearnerError;

/// The most bytes that are written or read as one value: 2 GiB.
pub const MAX_BYTES: usize = 1 << 31;

/// Why something could not be saved or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SavedError {
    /// The file could not be read or written. A file that was being replaced is as it was.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// More than [`MAX_BYTES`].
    #[error("the saved state is larger than the limit of {MAX_BYTES} bytes")]
    TooLarge,
    /// The magic number is wrong.
    #[error("this is not the expected kind of Sidelong file: it starts with the wrong bytes")]
    OtherFormat,
    /// The format's version is not one that this release reads.
    #[error("the file has format version {found}, and this release reads up to version {supported}")]
    Version {
        /// The file's version.
        found: u32,
        /// This release's.
        supported: u32,
    },
    /// The checksum is wrong.
    #[error("the file is damaged or cut short: its checksum does not match")]
    Damaged,
    /// The contents could not be encoded or decoded.
    #[error("the saved state is malformed: {0}")]
    Malformed(String),
    /// The file holds the learner with this name, which cannot be read as the type asked for.
    #[error("the file holds the learner `{0}`, which cannot be read as the type asked for")]
    OtherLearner(String),
    /// The file is whole, but the learner's state in it does not have the layout of the type asked for.
    #[error("the state of the learner `{kind}`, at version {version}, cannot be decoded: {cause}")]
    #[non_exhaustive]
    Undecodable {
        /// The learner's [name](crate::Learner::name).
        kind: String,
        /// The [version](crate::Learner::state_version) of its state.
        version: u32,
        /// What went wrong.
        cause: String,
    },
    /// The decision set given, or the lack of one, is not what the learner was saved with.
    #[error("a learner of the semi-bandit game, and no other, must be loaded with the decision set that it had")]
    OtherDecisionSet,
    /// The contents fail a check that a constructor makes.
    #[error(transparent)]
    Invalid(#[from] LearnerError),
}

/// One version of one kind of file.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    magic: [u8; 8],
    version: u32,
}

impl Format {
    /// The format with this magic number and version.
    pub const fn new(magic: [u8; 8], version: u32) -> Self {
        Self { magic, version }
    }

    /// Another version of the same kind of file.
    pub const fn at_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Encodes `value` between the header and the checksum.
    pub fn seal(&self, value: &impl Serialize) -> Result<Vec<u8>, SavedError> {
        let mut bytes = encode(&(self.magic, self.version, value))?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        if bytes.len() > MAX_BYTES { Err(SavedError::TooLarge) } else { Ok(bytes) }
    }

    /// Checks and decodes what [`seal`](Self::seal) made.
    pub fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, SavedError> {
        match self.unseal(bytes)? {
            (version, value) if version == self.version => decode(value),
            (found, _) => Err(SavedError::Version { found, supported: self.version }),
        }
    }

    /// The version of a whole file with this magic number, so that an earlier one can go to its own reader.
    pub fn version_of(&self, bytes: &[u8]) -> Result<u32, SavedError> {
        Ok(self.unseal(bytes)?.0)
    }

    fn unseal<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8]), SavedError> {
        if bytes.len() > MAX_BYTES {
            return Err(SavedError::TooLarge);
        }
        if bytes.iter().zip(&self.magic).any(|(found, expected)| found != expected) {
            return Err(SavedError::OtherFormat);
        }
        let (sealed, checksum) = bytes.split_last_chunk().ok_or(SavedError::Damaged)?;
        let after_magic = sealed.get(self.magic.len()..).ok_or(SavedError::Damaged)?;
        let (version, value) = after_magic.split_first_chunk().ok_or(SavedError::Damaged)?;
        let whole = crc32fast::hash(sealed) == u32::from_le_bytes(*checksum);
        if whole { Ok((u32::from_le_bytes(*version), value)) } else { Err(SavedError::Damaged) }
    }
}

fn configuration() -> impl bincode::config::Config {
    bincode::config::standard().with_fixed_int_encoding().with_limit::<MAX_BYTES>()
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, SavedError> {
    bincode::serde::encode_to_vec(value, configuration()).map_err(|error| SavedError::Malformed(error.to_string()))
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, SavedError> {
    match decode_start(bytes).map_err(SavedError::Malformed)? {
        (value, []) => Ok(value),
        _ => Err(SavedError::Malformed(LEFT_OVER.into())),
    }
}

pub(crate) const LEFT_OVER: &str = "bytes are left over";

/// The value that `bytes` starts with and the bytes that follow it, or what is wrong.
pub(crate) fn decode_start<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), String> {
    match bincode::serde::decode_from_slice(bytes, configuration()) {
        Ok((value, used)) => Ok((value, &bytes[used..])),
        Err(bincode::error::DecodeError::OtherString(cause)) => Err(cause),
        Err(bincode::error::DecodeError::UnexpectedEnd { .. }) => Err("it ends too soon".into()),
        Err(error) => Err(error.to_string()),
    }
}
