package rules

import (
	"slices"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/manifest"
)

var injectedConversionRemoved = &Rule{
	Name: "injected-conversion-removed", Category: finding.Risk, Severity: finding.Warning,
	Summary: "A conversion webhook is removed whose caBundle another manager sets.",
	Impact:  "server-side apply leaves the injected caBundle behind, and the server refuses what remains of the conversion block",
	Help:    "have users stop the injection and remove spec.conversion with kubectl patch before they upgrade",
	Details: "The bundle counts as injected if the old CRD has an injector's annotation, or names a service and no valid bundle. " +
		"With several versions left, this is `conversion-webhook-removed` instead.\n\n" + webhookElsewhere,
	AssumesNoWebhook: true,
	compare: func(p *pass) {
		if d, removed := webhookRemoval(p); removed && len(p.new.Spec.Versions) < 2 && hasInjectedBundle(p.old.CRD) {
			d.message = "the conversion webhook is removed, but its caBundle belongs to an injector and stays on clusters"
			p.report(d)
		}
	},
}

// injectorAnnotations are those of cert-manager and OpenShift.
var injectorAnnotations = []string{
	"cert-manager.io/inject-ca-from", "cert-manager.io/inject-ca-from-secret", "cert-manager.io/inject-apiserver-ca",
	"service.beta.openshift.io/inject-cabundle",
}

func hasInjectedBundle(c *crd.CRD) bool {
	if slices.ContainsFunc(injectorAnnotations, func(key string) bool { return c.Has(manifest.Path{"metadata", "annotations", key}) }) {
		return true
	}
	// No public authority signs for a service's name, so somebody must add the bundle that the file lacks.
	client := c.Spec.Conversion.WebhookClientConfig
	_, isPlaceholder := diagnoseCABundle(c.Doc)
	isMissing := client != nil && len(client.CABundle) == 0 && !c.Has(manifest.Path{"spec", "conversion", "webhook", "clientConfig", "caBundle"})
	return client != nil && client.Service != nil && (isMissing || isPlaceholder)
}
