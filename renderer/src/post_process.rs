//! Intermediate render targets, and the fullscreen passes that read and write them.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, TextureUsages};

use crate::pipeline;

/// A texture that is drawn into and then read.
pub(crate) struct RenderTexture {
    pub(crate) view: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
}

/// The pipeline for one fragment entry point of `shader/post_process.wgsl`.
pub(crate) struct FullscreenPass(wgpu::RenderPipeline);

/// Creates render textures and fullscreen passes that share one texture format.
pub(crate) struct PostProcess {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

impl PostProcess {
    pub(crate) fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            device: device.clone(),
            format,
            module: device.create_shader_module(wgpu::include_wgsl!("shader/post_process.wgsl")),
            layout: device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("render texture"),
                entries: &[entry(0, texture), entry(1, sampler)],
            }),
            sampler: pipeline::linear_sampler(device),
        }
    }

    pub(crate) fn texture(&self, size: [u32; 2]) -> RenderTexture {
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        let texture = pipeline::texture(&self.device, "render texture", size, self.format, usage);
        let view = texture.create_view(&Default::default());
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("render texture"),
            layout: &self.layout,
            entries: &[
                entry(0, wgpu::BindingResource::TextureView(&view)),
                entry(1, wgpu::BindingResource::Sampler(&self.sampler)),
            ],
        });
        RenderTexture { view, bind_group }
    }

    /// Creates a pass that reads `sources` textures. `factors` are the source and destination blend
    /// factors; with `None`, the pass overwrites its target.
    pub(crate) fn pass(
        &self,
        entry_point: &str,
        sources: usize,
        factors: Option<[BlendFactor; 2]>,
    ) -> FullscreenPass {
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &vec![Some(&self.layout); sources],
            ..Default::default()
        });
        let blend = factors.map(|[src_factor, dst_factor]| {
            let both = BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
            BlendState { color: both, alpha: both }
        });
        FullscreenPass(self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("vs_fullscreen"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..self.format.into() })],
            }),
            multiview_mask: None,
            cache: None,
        }))
    }
}

impl FullscreenPass {
    /// Draws one triangle that covers the target.
    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, sources: &[&RenderTexture]) {
        pass.set_pipeline(&self.0);
        for (group, source) in (0..).zip(sources) {
            pass.set_bind_group(group, &source.bind_group, &[]);
        }
        pass.draw(0..3, 0..1);
    }
}
