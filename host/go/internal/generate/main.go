// Writes the package of each curve from curve.go.tmpl, and its part of the prover for gnark from
// gnark.go.tmpl.
package main

import (
	"embed"
	"log"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed *.tmpl
var sources embed.FS

var templates = template.Must(template.ParseFS(sources, "*.tmpl"))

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

func write(source, folder, curve string) {
	name := strings.ReplaceAll(curve, "-", "")
	values := map[string]any{"Curve": curve, "Package": name, "Title": strings.ToUpper(name), "Groups": groups(curve)}
	var text strings.Builder
	check(templates.ExecuteTemplate(&text, source, values))
	check(os.MkdirAll(folder, 0o755))
	check(os.WriteFile(filepath.Join(folder, name+".go"), []byte(text.String()), 0o644))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	for _, curve := range []string{"bn254", "bls12-381", "bls12-377", "bls24-315", "grumpkin"} {
		write("curve.go.tmpl", strings.ReplaceAll(curve, "-", ""), curve)
		if hasG2 := len(groups(curve)) == 2; hasG2 {
			write("gnark.go.tmpl", "gnark", curve)
		}
	}
}
