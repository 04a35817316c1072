fs.copyfile('renderer.safetensors')
install_data('renderer.safetensors', 'README.md', install_dir: models_dir)
