//! Fills in the variables of a client's config, in the forms that the clients know.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR_STR, Path};

#[derive(Clone, Copy)]
pub(super) struct Variables<'a> {
    pub workspace: &'a Path,
    /// A server's own `env`, which comes before this program's.
    pub environment: &'a BTreeMap<String, String>,
}

impl Variables<'_> {
    /// An error names the variable. What has another form, such as a shell's `${1%.*}`, is kept.
    pub(super) fn expand(self, text: &str) -> Result<String, String> {
        let mut pieces = text.split("${");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let closed = piece.split_once('}');
            match closed.and_then(|(name, rest)| Some((self.value(name)?, rest))) {
                Some((value, rest)) => expanded.extend([&value?, rest]),
                None => expanded.extend(["${", piece]),
            }
        }
        Ok(expanded)
    }

    fn value(self, reference: &str) -> Option<Result<String, String>> {
        let shown = |path: &Path| Some(Ok(path.display().to_string()));
        let (name, default) =
            reference.split_once(":-").map_or((reference, None), |(a, b)| (a, Some(b)));
        let name = match name.split_once(':').unwrap_or(("", name)) {
            ("", "workspaceFolder" | "workspaceRoot") => return shown(self.workspace),
            ("", "workspaceFolderBasename") => return shown(self.workspace.file_name()?.as_ref()),
            ("", "userHome") => return shown(&std::env::home_dir()?),
            ("", "/" | "pathSeparator") => return shown(MAIN_SEPARATOR_STR.as_ref()),
            // VS Code would ask for it.
            ("input", id) => id.to_uppercase().replace(|it: char| !it.is_alphanumeric(), "_"),
            ("" | "env", name) if is_name(name) => name.to_owned(),
            _ => return None,
        };
        let value = self.environment.get(&name).cloned().or_else(|| std::env::var(&name).ok());
        let value =
            value.filter(|it| !it.is_empty() || default.is_none()).or(default.map(str::to_owned));
        Some(
            value.ok_or_else(|| {
                format!("it needs the environment variable {name}, which is not set")
            }),
        )
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|it: char| !it.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_clients_form_is_filled_in_and_a_shells_is_kept() {
        let environment =
            &[("API_KEY", "k"), ("EMPTY", "")].map(|(a, b)| (a.into(), b.into())).into();
        let variables = Variables { workspace: Path::new("/srv/shop"), environment };
        for (written, expanded) in [
            ("a${API_KEY}b${env:API_KEY}${input:api-key}", "akbkk"),
            ("${EMPTY:-http://a:1}${NOT_SET_HERE:-}${EMPTY}", "http://a:1"),
            ("${workspaceFolder}/${workspaceFolderBasename}", "/srv/shop/shop"),
            ("$API_KEY ${1%.*} ${open", "$API_KEY ${1%.*} ${open"),
        ] {
            assert_eq!(variables.expand(written).unwrap(), expanded);
        }
        assert!(variables.expand("${env:NOT_SET_HERE}").unwrap_err().contains("NOT_SET_HERE"));
    }
}
