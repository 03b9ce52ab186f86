// +groupName=example.com
package v1

type Backup struct {
	Spec BackupSpec `json:"spec,omitempty"`
}

type BackupSpec struct {
	Primary  Target   `json:"primary,omitempty"`
	Replicas []Target `json:"replicas,omitempty"`
}

type Target struct {
	// +kubebuilder:validation:Enum=Hot;Warm
	Tier string `json:"tier,omitempty"`
}
