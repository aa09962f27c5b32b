// Makes a proof from a zkey or a saved key and a wtns, and prints it with its public values in JSON.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"

	"optimsm"
	"optimsm/circom"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	backend := flag.String("backend", "auto", "fpga, cuda, cpu, sim, ...")
	saveAs := flag.String("save", "", "a file for the key with its tables")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("give a key and a wtns")
	}

	prover, err := circom.Load(flag.Arg(0), optimsm.Options{Backend: *backend})
	check(err)
	defer prover.Close()
	if *saveAs != "" {
		check(prover.Save(*saveAs))
	}

	wtns, err := os.ReadFile(flag.Arg(1))
	check(err)
	proof, err := prover.Prove(wtns)
	check(err)
	check(json.NewEncoder(os.Stdout).Encode(proof))
}
