package action

import (
	"testing"

	"github.com/crdgate/crdgate/internal/githubtest"
)

func TestAPullRequestCannotDisarmItsCheck(t *testing.T) {
	r := openPull(t, files{crdFile: widgets, configFile: "fail-on: error\n"}, files{crdFile: withUID(widgets), configFile: "exclude: [crds]\n"})
	r.run(nil).exits(exitFailed).says("edits the configuration")
	r.push(files{configFile: githubtest.Deleted})
	r.run(nil).exits(exitFailed).says("deletes the configuration")
	r.push(files{configFile: "\nfail-no: never\n"})
	r.run(nil).exits(exitUnable).says(".crdgate.yaml:2")
}

func TestSettingsAreThoseOfTheBaseAsItIsNow(t *testing.T) {
	r := openPull(t, files{crdFile: widgets, configFile: "fail-on: never\n"}, files{crdFile: withUID(widgets)})
	r.run(nil).exits(exitPassed)
	r.advanceMain(files{configFile: "fail-on: error\n", "ci/lax.yaml": "fail-on: never\n"})
	r.run(nil).exits(exitFailed)
	r.run(with{"config": "ci/lax.yaml"}).exits(exitPassed)
	r.push(files{configFile: "fail-on: never\nexclude: [crds]\n"})
	r.run(nil).exits(exitFailed)
}

func TestAMergedAcceptEntryHidesNoLaterBreak(t *testing.T) {
	r := openPull(t, files{crdFile: widgets, configFile: acceptSize}, files{crdFile: sizeless})
	r.run(nil).exits(exitFailed).says("does not count")
	r.advanceMain(files{configFile: "accept: []\n"})
	r.run(nil).exits(exitFailed)
}

func TestASafeChangeThatEditsTheConfigurationGetsAComment(t *testing.T) {
	r := openPull(t, files{crdFile: widgets}, files{crdFile: "# Widgets.\n" + widgets, configFile: "fail-on: never\n"})
	r.run(nil).exits(exitPassed).says("adds the configuration")
	r.hasComments("### ✅ crdgate passed: no breaking change")
}

func TestABreakIsJudgedAgainstTheLastReleaseOfItsLine(t *testing.T) {
	r := newRunner(t, githubtest.NewRepo(t))
	before := r.Repo.Commit(files{crdFile: sizeless, configFile: "released: v*\n"})
	shipped := r.Repo.Commit(files{crdFile: widgets}, before)
	r.Branches["main"] = shipped
	r.Pull = githubtest.PullRequest{Number: pullNumber, BaseBranch: "main", Head: shipped}
	r.push(files{crdFile: sizeless})
	r.run(nil).exits(exitFailed).says("No release tag")

	otherLine := r.Repo.Commit(files{crdFile: widgets, "next": ""}, before)
	r.Tags = map[string]string{"v1.9.0": before, "v1.10.0-rc.1": shipped, "v2.0.0": otherLine}
	r.run(nil).exits(exitPassed).annotates("notice crds/widgets.yaml:19 field-removed")

	r.Tags["v1.10.0"] = shipped
	r.run(nil).exits(exitFailed).annotates(sizeError)
}
