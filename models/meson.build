models = ['aligned.safetensors', 'finder.safetensors', 'matcher.safetensors', 'renderer.safetensors', 'resnet.safetensors', 'variations.json']
foreach model : models
  generator_parts += fs.copyfile(model)
endforeach
install_data(models, 'README.md', install_dir: models_dir)
