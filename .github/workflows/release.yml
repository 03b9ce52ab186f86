name: Release

on:
  workflow_dispatch:
    inputs:
      version:
        description: The version to release, such as v1.2.3
        required: true

permissions:
  contents: write
  packages: write

concurrency: release

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    env:
      VERSION: ${{ inputs.version }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          # This token pushes the tags. GitHub may refuse the workflow's own if a workflow file has changed.
          token: ${{ secrets.RELEASE_TOKEN || github.token }}
      - run: .ci/release/check-version "$VERSION"
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go test ./...

      - name: Build the archives
        uses: goreleaser/goreleaser-action@v7
        with:
          version: "~> v2"
          args: release --snapshot --clean

      - name: Push the image
        id: image
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker buildx create --use
          name=$(.ci/release/push-image "$GITHUB_REPOSITORY" "$VERSION")
          echo "name=$name" >>"$GITHUB_OUTPUT"

      - name: Tag a commit that runs the image
        env:
          IMAGE: ${{ steps.image.outputs.name }}
        run: |
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR_ID+$GITHUB_ACTOR@users.noreply.github.com"
          .ci/release/tag "$VERSION" "$IMAGE"

      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
        run: .ci/release/publish "$VERSION"
