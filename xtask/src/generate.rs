//! The list of generated files, and the test that they are up to date.

use std::fs;

use anyhow::{Context, Result};
use tidegate_catalog::{Entry, GENERATED_HEADER};

use crate::metadata::Release;
use crate::{artifacthub, chart, in_repository, manifest, questions, readme};

/// A generated YAML file of one document.
pub(crate) fn yaml(value: &serde_json::Value) -> Result<String> {
    Ok(format!("{GENERATED_HEADER}{}", tidegate_yaml::to_string(value)?))
}

/// Each generated file's path and content.
fn files() -> Result<Vec<(String, String)>> {
    let release = Release::read()?;
    let policies = Entry::all()?;
    let mut files = vec![("artifacthub/artifacthub-repo.yml".to_owned(), artifacthub::repository(&release)?)];
    files.extend(chart::files(&policies, &release)?);
    for policy in &policies {
        let (folder, entry) = (format!("policies/{}", policy.name), format!("artifacthub/{}", policy.name));
        files.extend([
            (format!("{folder}/README.md"), readme::filled(policy)?),
            (format!("{folder}/policy.yaml"), manifest::policy_yaml(policy, &release)?),
            (format!("{folder}/questions-ui.yml"), questions::form(policy)?),
            (format!("{entry}/README.md"), readme::filled(policy)?),
            (format!("{entry}/artifacthub-pkg.yml"), artifacthub::package(policy, &release)?),
        ]);
    }
    Ok(files)
}

fn is_current(path: &str, content: &str) -> bool {
    fs::read_to_string(in_repository(path)).is_ok_and(|stored| stored == content)
}

pub(crate) fn write() -> Result<()> {
    // Cargo would rebuild a policy whose README was rewritten, even with the same text.
    for (path, content) in files()?.into_iter().filter(|(path, content)| !is_current(path, content)) {
        let file = in_repository(&path);
        file.parent().map(fs::create_dir_all).transpose()?;
        fs::write(file, content).with_context(|| format!("cannot write {path}"))?;
        eprintln!("wrote {path}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_files_are_up_to_date() {
        let files = files().unwrap();
        let stale: Vec<_> =
            files.iter().filter(|(path, content)| !is_current(path, content)).map(|(path, _)| path).collect();
        assert!(stale.is_empty(), "run `make generate` for {stale:#?}");
    }

    #[test]
    fn every_policy_folder_is_in_the_list() {
        for folder in fs::read_dir(in_repository("policies")).unwrap() {
            Entry::named(&folder.unwrap().file_name().to_string_lossy()).unwrap();
        }
    }
}
