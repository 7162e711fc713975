//! `--lock`: writes a lock file, or holds a scan against it.

use std::path::Path;

use trifence_engine::Lock;

use super::scanned::Scanned;
use crate::{Result, input, terminal};

/// `None` if there is no file yet.
pub(super) fn open(file: &Path) -> Result<Option<Lock>> {
    if !file.exists() {
        return Ok(None);
    }
    let opened = input::read(file).and_then(|text| Ok(Lock::from_json(&text)?));
    Ok(Some(opened.map_err(|cause| {
        format!("{} is no lock file that can be used: {cause}", file.display())
    })?))
}

/// A connector that was not read whole, or not scanned at all, keeps its entry.
pub(super) fn apply(
    file: &Path,
    lock: Option<Lock>,
    update: bool,
    all: &mut [Scanned],
) -> Result<()> {
    let (accepts, mut lock) = (update || lock.is_none(), lock.unwrap_or_default());
    if let [only] = all {
        lock.follow(&only.name, &only.dossier);
    }
    if !accepts {
        for scanned in all {
            let changes = lock.compare(&scanned.name, &scanned.dossier, scanned.is_whole());
            scanned
                .findings
                .extend(changes.into_iter().map(|(name, it)| (format!("the {name}"), it)));
        }
        return Ok(());
    }
    let whole: Vec<_> = all.iter().filter(|it| it.is_whole()).collect();
    if whole.iter().all(|it| it.dossier.is_empty()) {
        return Err(format!(
            "{} was not written, because no connector's definitions were read whole",
            file.display()
        )
        .into());
    }
    for Scanned { name, dossier, .. } in &whole {
        lock.accept(name, dossier);
    }
    std::fs::write(file, lock.to_json()).map_err(|cause| format!("{}: {cause}", file.display()))?;
    terminal::say(&format!(
        "Wrote {} of {} connectors to {}.",
        whole.len(),
        all.len(),
        file.display()
    ));
    Ok(())
}
