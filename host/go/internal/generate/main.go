// Writes the package of each curve from curve.go.tmpl.
package main

import (
	_ "embed"
	"log"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed curve.go.tmpl
var source string

type group struct {
	Type, Name string
	// Generators is the left side of an assignment from gnark-crypto's function of that name.
	Generators string
}

func groups(curve string) []group {
	g1 := group{"G1", curve, "_, _, generator, _"}
	switch curve {
	case "bn254", "bls12-381":
		return []group{g1, {"G2", curve + "-g2", "_, _, _, generator"}}
	case "grumpkin":
		g1.Generators = "_, generator"
	}
	return []group{g1}
}

func write(curve string) error {
	name := strings.ReplaceAll(curve, "-", "")
	var text strings.Builder
	values := map[string]any{"Curve": curve, "Package": name, "Groups": groups(curve)}
	if err := template.Must(template.New(name).Parse(source)).Execute(&text, values); err != nil {
		return err
	}
	if err := os.MkdirAll(name, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(name, name+".go"), []byte(text.String()), 0o644)
}

func main() {
	for _, curve := range []string{"bn254", "bls12-381", "bls12-377", "bls24-315", "grumpkin"} {
		if err := write(curve); err != nil {
			log.Fatal(err)
		}
	}
}
