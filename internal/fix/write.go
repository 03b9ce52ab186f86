package fix

import (
	"errors"
	"os"
	"path/filepath"
)

// Replace gives a file new content all at once, so that an interrupted run
// leaves the old or the new. The mode stays, and a symlink stays one.
func Replace(name string, content []byte) error {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file, so only --dry-run can show the fix")
	}
	temporary, err := os.CreateTemp(filepath.Dir(target), ".crdgate-*.tmp")
	if err != nil {
		return err
	}
	_, err = temporary.Write(content)
	if err = errors.Join(err, temporary.Chmod(info.Mode().Perm()), temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), target)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	return nil
}
