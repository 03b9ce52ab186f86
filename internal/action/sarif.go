package action

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/report"
)

func (j *job) writeSARIF(result *finding.Result) error {
	if j.inputs.sarifFile == "" {
		return nil
	}
	var log bytes.Buffer
	if err := report.SARIF(&log, result); err != nil {
		return err
	}
	location := j.locate(j.inputs.sarifFile)
	folder, name := filepath.Split(location)
	if relative, inside := j.inWorkspace(location); inside {
		folder, name = j.locate("."), relative
	}
	if err := writeWithin(folder, name, log.Bytes()); err != nil {
		return fmt.Errorf("input sarif-file: %w", err)
	}
	return nil
}

// writeWithin writes a file below folder, which a symlink from the pull request
// cannot lead it out of. The file and the folders on its way go to the folder's
// owner, since files of root's would stop a self-hosted runner's next checkout.
func writeWithin(folder, name string, data []byte) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if err := root.WriteFile(name, data, 0o644); err != nil {
		return err
	}
	for ; name != "."; name = filepath.Dir(name) {
		if err := giveToOwner(root, name); err != nil {
			return err
		}
	}
	return nil
}
