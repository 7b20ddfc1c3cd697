// Package casefiles lists the case files in a set of paths.
package casefiles

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Find returns the result of [Walk] for each of paths. A directory without a case file is an error.
func Find(paths ...string) ([]string, error) {
	var files []string
	for _, root := range paths {
		found, err := Walk(root)
		if err != nil {
			return nil, err
		} else if len(found) == 0 {
			if modules, _ := fs.Glob(os.DirFS(root), "*.tf"); len(modules) > 0 { // The pattern is valid.
				return nil, fmt.Errorf("%s contains no .hcl case files, only a Terraform configuration: `crosstest convert` makes a case of it", root)
			}
			return nil, fmt.Errorf("%s contains no .hcl case files", root)
		}
		files = append(files, found...)
	}
	return files, nil
}

// Walk returns root if it is a file, and otherwise the files below it with the extension .hcl in any letter case, in
// lexical order. It skips hidden files and directories, follows symbolic links, and visits each directory once.
func Walk(root string) ([]string, error) {
	stat, err := os.Stat(root)
	if err != nil {
		return nil, err
	} else if !stat.IsDir() {
		return []string{root}, nil
	}
	return walkDirectory(root, map[string]bool{})
}

func walkDirectory(dir string, visited map[string]bool) (files []string, _ error) {
	resolved := ResolvePath(dir)
	if visited[resolved] {
		return nil, nil
	}
	visited[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		path, extension, isDir := filepath.Join(dir, entry.Name()), filepath.Ext(entry.Name()), entry.IsDir()
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(path)
			if err != nil && extension == "" { // Its target may have been a directory of cases.
				return nil, fmt.Errorf("follow symbolic link: %w", err)
			}
			isDir = err == nil && target.IsDir()
		}
		if isDir {
			nested, err := walkDirectory(path, visited)
			if err != nil {
				return nil, err
			}
			files = append(files, nested...)
		} else if strings.EqualFold(extension, ".hcl") {
			files = append(files, path)
		}
	}
	return files, nil
}

// ResolvePath returns path as an absolute path without symbolic links, as far as it exists.
func ResolvePath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
